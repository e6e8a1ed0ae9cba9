# tensorvet_embed(TARGET SYMBOL FILE...) compiles text files into TARGET, as
# `const tv_text_files SYMBOL` (lib/core/embedded.h), sorted by name.
#
# tensorvet_digest(TARGET SYMBOL FILE...) compiles in their SHA-256, as `const char SYMBOL[]`.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tensorvet_generate mode target symbol)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DMODE=${mode} -DSYMBOL=${symbol} -DOUTPUT=${output}
              "-DFILES=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  function(tensorvet_embed)
    tensorvet_generate(embed ${ARGN})
  endfunction()
  function(tensorvet_digest)
    tensorvet_generate(digest ${ARGN})
  endfunction()
  return()
endif()

list(SORT FILES)
list(LENGTH FILES count)
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  if(MODE STREQUAL "digest")
    file(SHA256 ${file} sum)
    string(APPEND sums "${sum} ${name}\n")
  else()
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND rows "    {\"${name}\", \"${escaped}\", ${size}},\n")
  endif()
endforeach()
if(MODE STREQUAL "digest")
  string(SHA256 sum "${sums}")
  file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = \"${sum}\";\n")
else()
  file(WRITE ${OUTPUT} "#include \"core/embedded.h\"\n"
       "static const tv_text_file files[] = {\n${rows}    {0}};\n"
       "const tv_text_files ${SYMBOL} = {files, ${count}};\n")
endif()
