(function_definition name: (_) @name) @function

(command name: (command_name (word) @call))

(command name: (command_name) @_source . argument: (_) @module @everything (#any-of? @_source "source" "."))
; A script that it runs.
(command name: (command_name) @module (#match? @module "/"))
(command name: (command_name) @_shell . argument: (_) @module (#any-of? @_shell "bash" "sh" "exec"))

(comment) @comment
