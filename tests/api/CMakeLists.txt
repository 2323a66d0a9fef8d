foreach(topic connection settings federation declarations objects time retraction support sizes real_models)
  weft_test(api_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support)
endforeach()
weft_test(api_threads SOURCES test_threads.c LIBRARIES weft_test_support LABELS threaded)
