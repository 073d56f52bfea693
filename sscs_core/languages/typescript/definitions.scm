; Added to JavaScript's query.
[
  (function_signature)
  (method_signature)
  (abstract_method_signature)
  (abstract_class_declaration)
  (interface_declaration)
  (enum_declaration)
  (type_alias_declaration)
] @definition
(property_signature type: (type_annotation (function_type))) @definition
