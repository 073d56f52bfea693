; A function or class in an expression is a definition only if something binds it to a name.
[
  (function_declaration)
  (generator_function_declaration)
  (class_declaration)
  (method_definition)
  (arrow_function)
  (function_expression)
  (generator_function)
  (class)
] @definition
