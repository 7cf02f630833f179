(package_declaration [(identifier) (scoped_identifier)] @package)
[
  (class_declaration name: (_) @name)
  (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name)
  (record_declaration name: (_) @name)
  (annotation_type_declaration name: (_) @name)
] @class
(method_declaration type: (_) @type name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)] @scope
(object_creation_expression (class_body) @scope.unbound)

(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter (variable_declarator) @local)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(lambda_expression parameters: [(identifier) (inferred_parameters)] @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))

(method_invocation object: (_)? @object name: (_) @call.member)
(method_reference . (_) @object (identifier) @call.member .)
(explicit_constructor_invocation constructor: (super) @call)
(object_creation_expression type: (_) @new)

(import_declaration) @use

[(line_comment) (block_comment)] @comment
