; What JavaScript and TypeScript share.
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class)) @class
(assignment_expression right: (class name: (_) @name) @class)
(export_statement value: (class !name) @class)
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_body (method_definition name: [(property_identifier) (private_property_identifier)] @name) @function)
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(export_statement value: [(arrow_function) (function_expression)] @function)
; const Button = memo(() => ...)
(variable_declarator
  name: (identifier) @name
  value: (call_expression function: (_) @_wrap arguments: (arguments . [(arrow_function) (function_expression)]))
  (#match? @_wrap "^(React\\.)?(memo|forwardRef|useCallback)$")) @function
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)]
  (#match? @_exports "^(module\\.)?exports$")) @function
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_of) property: (_) @name)
  right: (function_expression)
  (#eq? @_of "prototype")) @function
(assignment_expression
  left: (member_expression) @_exports
  right: [(arrow_function) (function_expression !name)] @function
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression) @_exports right: (function_expression name: (_) @name) @function
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression) @_exports right: (object (method_definition name: (property_identifier) @name) @function)
  (#eq? @_exports "module.exports"))
; app.use = function () {}
(program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [
    (arrow_function)
    (function_expression)
    (assignment_expression right: [(arrow_function) (function_expression)])]) @function)
  (#not-match? @owner "^(exports|module)$"))
; const api = { load() {} }
(variable_declarator name: (identifier) @name value: (object)) @namespace
(variable_declarator name: (identifier) value: (object (method_definition name: (property_identifier) @name) @function))
(variable_declarator
  name: (identifier)
  value: (object (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function))

[(arrow_function) (for_statement) (for_in_statement) (catch_clause)] @scope
(if_statement (statement_block) @scope)
(else_clause (statement_block) @scope)
[(function_expression) (function_declaration) (generator_function) (method_definition)] @scope.unbound

(arrow_function parameter: (_) @local)
(catch_clause parameter: (_) @local)
(for_in_statement left: (_) @local)
(variable_declarator name: (_) @local value: (_)? @value)
(assignment_expression left: (member_expression object: (this) property: (_) @field) right: (_) @value)

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
(decorator (identifier) @call)

(import_statement . source: (_) @module)
(import_statement (import_clause (identifier) @alias @whole) source: (_) @module)
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @imported alias: (_)? @alias))) source: (_) @module)
(export_statement "*" @everything @offer source: (_) @module)
(export_statement (namespace_export (identifier) @alias @offer) source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @imported alias: (_)? @alias)) source: (_) @module)
(call_expression function: [(identifier) (import)] @_load arguments: (arguments . (string) @module)
  (#any-of? @_load "require" "import"))
(variable_declarator
  name: (identifier) @alias
  value: [
    (call_expression function: (identifier) @_load arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) @_load arguments: (arguments . (string) @module)))
    (member_expression
      object: (call_expression function: (identifier) @_load arguments: (arguments . (string) @module))
      property: (_) @imported)]
  (#any-of? @_load "require" "import"))
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @imported
    (pair_pattern key: (_) @imported value: (identifier) @alias)])
  value: [
    (call_expression function: (identifier) @_load arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) @_load arguments: (arguments . (string) @module)))]
  (#any-of? @_load "require" "import"))
(assignment_expression
  left: (member_expression) @_exports
  right: (call_expression function: (identifier) @_load arguments: (arguments . (string) @module @everything))
  (#eq? @_exports "module.exports") (#eq? @_load "require"))

(export_statement declaration: (_ name: (_) @offer))
(export_statement declaration: (_ (variable_declarator name: (identifier) @offer)))
(export_specifier name: (_) @offer !alias)
(export_specifier alias: (_) @offer)
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @export)) !source)
(export_statement "default" declaration: (_ name: (_) @default))
(export_statement value: [(identifier) (new_expression)] @default)
(assignment_expression
  left: (member_expression) @_exports
  right: [(identifier) @default (new_expression) @default (class name: (_) @default) (function_expression name: (_) @default)]
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression) @_exports right: (object (pair key: (property_identifier) @export value: (identifier) @value))
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @export) right: (identifier) @value
  (#match? @_exports "^(module\\.)?exports$"))

(comment) @comment
