# weft_layer(FOLDER DEPENDENCIES...) compiles a folder's sources into the object library weft_FOLDER.
function(weft_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(weft_${folder} OBJECT ${sources})
  target_include_directories(weft_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
  # Whatever links a layer gets its objects, and those of the layers below it.
  target_sources(weft_${folder} INTERFACE $<TARGET_OBJECTS:weft_${folder}>)
endfunction()

weft_layer(base Threads::Threads)
weft_layer(fom weft_base LibXml2::LibXml2)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(weft ${cli_sources})
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft PRIVATE weft_fom PkgConfig::JANSSON)
