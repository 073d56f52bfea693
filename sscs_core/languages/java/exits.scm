(return_statement) @return
(throw_statement) @raise
[(lambda_expression) (class_body) (interface_body) (enum_body)] @scope
