# libunknot.so: the static library's objects, with only what unknot.h declares exported.

add_library(unknot_shared SHARED $<TARGET_OBJECTS:unknot_core>)
add_library(unknot::shared ALIAS unknot_shared)
target_link_libraries(unknot_shared PRIVATE unknot_core)
target_include_directories(unknot_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>"
                                                   "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(unknot_shared PROPERTIES OUTPUT_NAME unknot EXPORT_NAME shared)
# A wheel holds no links, so its library has one name.
if(NOT SKBUILD)
  set_target_properties(unknot_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

# Hidden visibility does not reach the libraries that are linked in.
if(APPLE)
  target_link_options(unknot_shared PRIVATE "LINKER:-exported_symbol,_unknot_*")
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: unknot_*; local: *; };\n")
  target_link_options(unknot_shared PRIVATE "LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map")
endif()
