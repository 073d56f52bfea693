[(function_definition) (class_definition)] @definition
