(assignment left: (identifier) right: (_)) @assignment
[(function_definition) (class_definition)] @scope
