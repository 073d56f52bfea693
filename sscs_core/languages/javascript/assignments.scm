(variable_declarator name: (identifier) value: (_)) @assignment
(assignment_expression left: (identifier)) @assignment
[(function_declaration) (method_definition) (arrow_function) (function_expression)] @scope
