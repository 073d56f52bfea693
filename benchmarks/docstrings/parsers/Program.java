import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** For each path on stdin, prints a digest of javac's tree without comments, or "invalid". */
class Program {
  public static void main(String[] arguments) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    for (String path : new String(System.in.readAllBytes()).lines().toList()) {
      var said = new DiagnosticCollector<JavaFileObject>();
      var sources = files.getJavaFileObjects(path);
      var task = (JavacTask) compiler.getTask(null, files, said, List.of("-proc:none"), null, sources);
      CompilationUnitTree unit = task.parse().iterator().next();
      // Only the whole unit prints with its doc comments.
      String tree = unit.getPackage() + "\n" + unit.getImports() + "\n" + unit.getTypeDecls();
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(tree.getBytes("UTF-8"));
      var failed = said.getDiagnostics().stream().anyMatch(d -> d.getKind() == Diagnostic.Kind.ERROR);
      System.out.println(failed ? "invalid" : HexFormat.of().formatHex(digest));
    }
  }
}
