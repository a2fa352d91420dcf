# Installs the program, both libraries, their header, and the files by which CMake and pkg-config find them.

install(TARGETS unknot)
install(FILES LICENSE ${UNKNOT_NOTICES} TYPE DOC)
# A portable build is for the program alone.
if(UNKNOT_PORTABLE)
  return()
endif()

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/unknot")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# A static library's users link what it links, so both files name the CUDA runtime where the backend was built.
get_target_property(core_libraries unknot_core LINK_LIBRARIES)
set(with_cuda OFF)
set(cuda_libraries "")
if("CUDA::cudart_static" IN_LIST core_libraries)
  set(with_cuda ON)
  set(cuda_libraries " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lstdc++ -ldl -lrt")
endif()

file(RELATIVE_PATH pkgconfig_to_libdir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pkgconfig_to_includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/unknot.pc.in unknot.pc @ONLY)
configure_file(cmake/unknot-shared.pc.in unknot-shared.pc @ONLY)
configure_package_config_file(cmake/unknot-config.cmake.in unknot-config.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(unknot-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS unknot_core unknot_shared EXPORT unknot-targets)
install(EXPORT unknot-targets NAMESPACE unknot:: DESTINATION "${package_dir}")
install(FILES src/include/unknot.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/unknot-config.cmake" "${PROJECT_BINARY_DIR}/unknot-config-version.cmake"
        DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/unknot.pc" "${PROJECT_BINARY_DIR}/unknot-shared.pc" DESTINATION "${pkgconfig_dir}")
