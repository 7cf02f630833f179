(class_specifier name: (_) @name body: (_)) @class
(namespace_definition name: (_) @package)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
; A pure virtual method has no other definition.
(field_declaration type: (_) @type declarator: (function_declarator) @name default_value: (_)) @function

[(lambda_expression) (for_range_loop)] @scope

(optional_parameter_declaration type: (_) @type declarator: (_) @local)
(for_range_loop type: (_) @type declarator: (_) @local)
(declaration type: (placeholder_type_specifier) @type declarator: (init_declarator value: (_) @value) @local)

(new_expression type: (_) @new)
