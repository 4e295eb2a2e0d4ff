# Writes a C file that defines `const char name[]` as the text of another file.
function(embed_text path name output)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
  file(WRITE ${output} "const char ${name}[] = {\n${characters}0};\n")
endfunction()
