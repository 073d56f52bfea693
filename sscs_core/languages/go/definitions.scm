[
  (function_declaration)
  (method_declaration)
  (method_elem)
  (type_spec)
  (type_alias)
] @definition
(var_spec value: (expression_list . (func_literal) .)) @definition
