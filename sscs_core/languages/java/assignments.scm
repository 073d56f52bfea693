(local_variable_declaration) @assignment
[(lambda_expression) (class_body) (interface_body) (enum_body)] @scope
