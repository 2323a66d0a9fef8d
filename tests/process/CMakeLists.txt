foreach(topic failures flow allocation coordinator hosts restore restart spacefom)
  weft_test(process_${topic} SOURCES test_${topic}.c LIBRARIES weft_test_support)
endforeach()
weft_test(process_pauses SOURCES test_pauses.c LIBRARIES weft_test_support)
