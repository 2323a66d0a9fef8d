add_library(fom_test_support OBJECT support.c)
target_link_libraries(fom_test_support PUBLIC weft_fom PkgConfig::CMOCKA)

foreach(topic read limits merge lookup check write properties published memory)
  weft_test(test_fom_${topic} SOURCES test_${topic}.c LIBRARIES fom_test_support weft_fom)
endforeach()
weft_test(test_fom_hosting SOURCES test_hosting.c LIBRARIES fom_test_support weft_fom LABELS threaded)
target_link_options(test_fom_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=reallocarray)
weft_test(test_fom_codec SOURCES test_codec.c tokens.c LIBRARIES fom_test_support weft_fom)
weft_test(test_fom_codec_helpers SOURCES test_codec_helpers.cpp tokens.c LIBRARIES fom_test_support weft_fom fedtime1516e)
target_compile_options(test_fom_codec_helpers PRIVATE -O0)

add_test(NAME test_fom_command COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py -v)
set_tests_properties(test_fom_command PROPERTIES TIMEOUT 300
                     ENVIRONMENT "WEFT_COMMAND=$<TARGET_FILE:weft>;WEFT_SHARED_DIR=${WEFT_SHARED_DIR}")
