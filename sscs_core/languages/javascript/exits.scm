(return_statement) @return
(throw_statement) @raise
[
  (function_declaration)
  (generator_function_declaration)
  (method_definition)
  (arrow_function)
  (function_expression)
  (generator_function)
  (class_body)
] @scope
