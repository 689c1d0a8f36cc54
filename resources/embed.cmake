# Writes FILES, named relative to ROOT, into the C++ source OUTPUT. See model/support/embedded.h.
list(SORT FILES)
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(RELATIVE_PATH name ${ROOT} ${path})
    string(APPEND arrays "const char file${index}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", {file${index}, sizeof file${index} - 1}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"model/support/embedded.h\"
namespace coalescope {
namespace {
${arrays}const EmbeddedFile files[] = {
${entries}};
}
std::span<const EmbeddedFile> embeddedFiles() { return files; }
}
")
