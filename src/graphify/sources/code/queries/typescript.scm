[
  (abstract_class_declaration name: (_) @name)
  (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name)
  (type_alias_declaration name: (_) @name)
] @class
(internal_module name: (identifier) @name) @namespace
(function_declaration name: (_) @name return_type: (_) @type) @function
(function_signature name: (_) @name return_type: (_)? @type) @function
(class_body (method_definition name: (property_identifier) @name return_type: (_) @type) @function)
(class_body (method_signature name: (property_identifier) @name return_type: (_)? @type) @function)
(interface_body (method_signature name: (property_identifier) @name return_type: (_)? @type) @function)
(abstract_method_signature name: (_) @name return_type: (_)? @type) @function
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function

(extends_clause value: [(identifier) (member_expression)] @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

[(function_type) (call_signature) (construct_signature) (method_signature)] @scope
(required_parameter pattern: (_) @local type: (_)? @type)
(optional_parameter pattern: (_) @local type: (_)? @type)
(variable_declarator name: (_) @local type: (_) @type value: (_)? @value)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)
(public_field_definition name: (_) @field type: (_)? @type value: (_)? @value)
(interface_body (property_signature name: (_) @field type: (_) @type))

(import_require_clause (identifier) @alias source: (_) @module)
