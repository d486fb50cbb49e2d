# From public headers, writes a C program that prints the place and size of each member of their
# structs, and the value of each enumerator. It declares their functions again, so it compiles only
# against a header that agrees.
BEGIN { print "#include <harness.h>\n#include <harness/primitives.h>\n#include <stdio.h>" }
{ sub(/ *\/\/.*/, "") }
/^HX_API .*\(/ { declaring = 1 }
declaring { print; declaring = !/;$/ }
/^typedef (struct|enum) .*\{$/ { kind = $2; type = $3; next }
/^\}/ && type {
    # These may grow at the end: a case says how long it is, and only the harness makes the other.
    if (type != "hx_case" && type != "hx_device_info") show(type, "sizeof(" type ")")
    type = ""
}
type && kind == "enum" && /^    HX_/ { sub(/,$/, ""); show($1, $1) }
type && kind == "struct" && /;$/ {
    if (match($0, /\(\*[a-z_]+\)/)) name = substr($0, RSTART + 2, RLENGTH - 3)
    else { name = $NF; gsub(/^\*+|(\[.*)?;$/, "", name) }
    show(type "." name " at", "offsetof(" type ", " name ")")
    show(type "." name " takes", "sizeof(((" type " *)0)->" name ")")
}
function show(label, value) { body = body "printf(\"" label " %zu\\n\", (size_t)" value ");\n" }
END { print "int main(void) {\n" body "}" }
