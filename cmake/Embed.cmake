# A script that writes to OUTPUT a C++ initialiser, {"path", "bytes"sv}, for each of FILES, with its path under FOLDER.
set(rows "")
foreach(file IN LISTS FILES)
    file(RELATIVE_PATH path "${FOLDER}" "${file}")
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "{\"${path}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "${rows}")
