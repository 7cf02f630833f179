; C, and most of C++.
(function_definition type: (_)? @type declarator: (_) @name) @function
(function_definition (storage_class_specifier) @private type: (_) @type declarator: (_) @name (#eq? @private "static")) @function
(preproc_function_def name: (_) @name @private) @function
[
  (struct_specifier name: (_) @name body: (_))
  (union_specifier name: (_) @name body: (_))
  (enum_specifier name: (_) @name body: (_))
  (type_definition type: (_ !name body: (_)) declarator: (type_identifier) @name)
] @class

(compound_statement) @scope
(declaration declarator: [(function_declarator (parameter_list) @scope) (_ (function_declarator (parameter_list) @scope))])
(field_declaration declarator: [(function_declarator (parameter_list) @scope) (_ (function_declarator (parameter_list) @scope))])
(type_definition declarator: [(function_declarator (parameter_list) @scope) (_ (function_declarator (parameter_list) @scope))])

(parameter_declaration type: (_) @type declarator: (_) @local)
(declaration type: (_) @type declarator: (_) @local)
(field_declaration type: (_) @type declarator: (_) @local)

(call_expression function: (_) @call)

(preproc_include path: [(string_literal) (system_lib_string)] @module @everything)

(comment) @comment
