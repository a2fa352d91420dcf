# build/python/unknot: the package as a wheel would hold it, with this build's binaries.
set(package "${PROJECT_BINARY_DIR}/python/unknot")
file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/unknot/*.py" "${PROJECT_SOURCE_DIR}/python/unknot/py.typed")
add_custom_target(
  python_package
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${package}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${package}/bin"
  COMMAND "${CMAKE_COMMAND}" -E copy ${modules} "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:unknot_shared> "${package}/libunknot${CMAKE_SHARED_LIBRARY_SUFFIX}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:unknot> "${package}/bin"
  VERBATIM)
add_dependencies(python_package unknot unknot_shared)
