(package_clause (_) @package)
(type_spec name: (_) @name) @class
(type_alias name: (_) @local type: [(type_identifier) (qualified_type)] @value)
(function_declaration name: (_) @name result: (_)? @type) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name result: (_)? @type) @function
(type_spec type: (interface_type (method_elem name: (_) @name result: (_)? @type) @function))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))

[(block) (func_literal) (function_type) (if_statement) (for_statement) (expression_case) (type_case) (communication_case)] @scope

(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local)
(var_spec name: (identifier) @local type: (_)? @type)
(var_spec . name: (identifier) @local !type value: (expression_list . (_) @value))
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(range_clause left: (_) @local)
(receive_statement left: (_) @local)
(type_switch_statement alias: (_) @local)
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @field type: (_) @type))))

(call_expression function: (_) @call)
(type_conversion_expression type: (generic_type) @new)
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @new)

(import_spec !name path: (_) @module @last)
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @module)
(import_spec name: (dot) @everything path: (_) @module)

(comment) @comment
