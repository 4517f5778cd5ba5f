# A script that writes to OUTPUT a C++ initialiser, {"path", "text"}, for each file under FOLDER.
file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*)
set(rows "")
foreach(path IN LISTS paths)
    file(READ ${FOLDER}/${path} text)
    string(APPEND rows "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${rows}")
