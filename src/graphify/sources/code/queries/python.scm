(class_definition name: (_) @name) @class
(function_definition name: (_) @name return_type: (_)? @type) @function
; With its decorators, so that they count as its calls.
(decorated_definition (class_definition name: (_) @name)) @class
(decorated_definition (function_definition name: (_) @name return_type: (_)? @type)) @function
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
[(elif_clause) (else_clause) (except_clause) (case_clause) (while_statement)] @branch
(if_statement consequence: (_) @branch)
(for_statement body: (_) @branch)

(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @local)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @local)
(default_parameter name: (_) @local)
(typed_parameter . (_) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @local type: (_)? @type right: (_)? @value)
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @field) type: (_)? @type right: (_)? @value
  (#eq? @_self "self"))
(named_expression name: (_) @local value: (_) @value)
(for_statement left: (_) @local)
(for_in_clause left: (_) @local)
(as_pattern_target) @local
; Nearly every context manager gives itself.
(with_item (as_pattern . (call) @value (as_pattern_target (identifier) @local)))

(call function: (_) @call)
(decorator [(identifier) (attribute)] @call)

(import_statement name: (dotted_name) @module @first)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @imported)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @module (wildcard_import) @everything)

(module (expression_statement
  (_ left: (identifier) @_all right: [(list) (tuple)] @offers) (#eq? @_all "__all__")))

(comment) @comment
(module . (comment)* . (expression_statement . (string) @docstring .))
(function_definition body: (block . (expression_statement . (string) @docstring .)))
(class_definition body: (block . (expression_statement . (string) @docstring .)))
