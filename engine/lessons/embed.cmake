# Writes `output`, the body of reading/built_in_files.h, from `files`, which lie under the folder `course`.
set(rows "")
foreach(file IN LISTS files)
    file(RELATIVE_PATH name "${course}" "${file}")
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "        {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE "${output}" "#include \"engine/lessons/reading/built_in_files.h\"

std::span<const lw::grading::BuiltInFile> lw::grading::built_in_files() {
    using namespace std::string_view_literals;
    static constexpr BuiltInFile files[] = {
${rows}    };
    return files;
}
")
