(return_statement) @return
(yield "yield" @yield)
(raise_statement) @raise
[(function_definition) (class_definition) (lambda)] @scope
