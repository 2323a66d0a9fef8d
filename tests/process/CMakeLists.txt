foreach(topic failures flow allocation coordinator hosts)
  weft_test(process_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support)
endforeach()
