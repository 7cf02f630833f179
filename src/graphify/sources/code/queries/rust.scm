[
  (struct_item name: (_) @name)
  (enum_item name: (_) @name)
  (union_item name: (_) @name)
  (trait_item name: (_) @name)
] @class
(impl_item type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @namespace
(function_item name: (_) @name return_type: (_)? @type) @function
(function_signature_item name: (_) @name return_type: (_)? @type) @function
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))

[(block) (closure_expression) (match_arm) (if_expression) (while_expression) (for_expression)] @scope

(parameter pattern: (_) @local type: (_) @type)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern)] @local)
(let_declaration pattern: (_) @local type: (_)? @type value: (_)? @value)
(let_condition pattern: (_) @local value: (_) @value)
(for_expression pattern: (_) @local)
(match_arm pattern: (_) @local)
(field_declaration name: (_) @field type: (_) @type)

(call_expression function: (_) @call)
(struct_expression name: (_) @new)
; A macro's arguments are not parsed, but `name(` and `value.name(` can be told.
(token_tree ["(" "," "&" "!" "[" "{"] . (identifier) @call . (token_tree . "("))
(token_tree ["(" "," "&" "!" "[" "{"] . [(identifier) (self)] @object . ["." "::"] . (identifier) @call . (token_tree . "("))

(use_declaration argument: (_) @use)
(mod_item name: (_) @module @bare !body)

[(line_comment) (block_comment)] @comment
