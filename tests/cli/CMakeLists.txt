set(environment WEFT_COMMAND=$<TARGET_FILE:weft> WEFT_EXAMPLES_DIR=$<TARGET_FILE_DIR:meadow>)
foreach(topic command bench examples fightgame frame)
  add_test(NAME test_cli_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
  set_tests_properties(test_cli_${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()

foreach(topic top why)
  add_test(NAME test_cli_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
  set_tests_properties(test_cli_${topic} PROPERTIES TIMEOUT 300 ENVIRONMENT
                       "${environment};WEFT_PUPPET=$<TARGET_FILE:record_puppet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endforeach()

weft_test(test_bench_payload SOURCES test_bench_payload.c ${PROJECT_SOURCE_DIR}/src/cli/bench_payload.c
          LIBRARIES weft_base)
