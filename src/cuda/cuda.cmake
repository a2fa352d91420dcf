# Adds the CUDA backend to unknot_core. nvcc is called directly, which keeps unknot a C project: neither it nor a
# program that links it needs the CUDA or C++ language enabled.

set(UNKNOT_CUDA AUTO CACHE STRING "Build the CUDA backend: AUTO (if a working CUDA 12 or later is found), ON or OFF")
set_property(CACHE UNKNOT_CUDA PROPERTY STRINGS AUTO ON OFF)
set(UNKNOT_CUDA_ARCHITECTURES "75-virtual;90-real"
    CACHE STRING "N-real is machine code, N-virtual is PTX that the driver compiles for N and later, and N is both")

# Sets `result` to nvcc's options for UNKNOT_CUDA_ARCHITECTURES.
function(unknot_cuda_architecture_flags result)
  set(flags "")
  foreach(architecture IN LISTS UNKNOT_CUDA_ARCHITECTURES)
    string(REGEX MATCH "^[0-9]+" number "${architecture}")
    if(NOT architecture MATCHES "-virtual$")
      list(APPEND flags "-gencode=arch=compute_${number},code=sm_${number}")
    endif()
    if(NOT architecture MATCHES "-real$")
      list(APPEND flags "-gencode=arch=compute_${number},code=compute_${number}")
    endif()
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Sets `obstacle` to why the backend cannot be built, or to nothing. A macro, since Install.cmake reads what it finds.
macro(unknot_find_cuda)
  set(obstacle "")
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(obstacle "it needs Linux")
  elseif(UNKNOT_SANITIZE)
    set(obstacle "CUDA does not run under AddressSanitizer")
  else()
    find_package(CUDAToolkit 12 QUIET)
    if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cudart_static OR NOT CUDAToolkit_NVCC_EXECUTABLE)
      set(obstacle "no CUDA toolkit of version 12 or later was found")
    else()
      # nvcc refuses host compilers and architectures that it does not know.
      execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${architecture_flags} -E -x cu /dev/null
                      RESULT_VARIABLE nvcc_status OUTPUT_QUIET ERROR_VARIABLE nvcc_message)
      if(NOT nvcc_status EQUAL 0)
        set(obstacle "nvcc does not work here: ${nvcc_message}")
      endif()
    endif()
  endif()
endmacro()

if(NOT UNKNOT_CUDA)
  return()
endif()
unknot_cuda_architecture_flags(architecture_flags)
unknot_find_cuda()
string(TOUPPER "${UNKNOT_CUDA}" cuda_choice)
if(obstacle AND cuda_choice STREQUAL "AUTO")
  message(STATUS "The CUDA backend is left out: ${obstacle}")
  return()
elseif(obstacle)
  message(FATAL_ERROR "UNKNOT_CUDA is ${UNKNOT_CUDA}, but the CUDA backend cannot be built: ${obstacle}")
endif()
message(STATUS "The CUDA backend is built with CUDA ${CUDAToolkit_VERSION}")

# Without exceptions, RTTI and guarded statics, the objects need no C++ runtime, whose loading would slow every start.
set(nvcc_flags
    -std=c++17 -O3 -DNDEBUG -DNVTX_DISABLE -lineinfo ${architecture_flags} -Xfatbin=-compress-all
    "-Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-rtti,-fno-threadsafe-statics,-Wall,-Wextra"
    "-I${PROJECT_SOURCE_DIR}/src" "-I${PROJECT_SOURCE_DIR}/src/include")
if(UNKNOT_WERROR)
  list(APPEND nvcc_flags -Werror=all-warnings)
endif()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/cuda")
foreach(name backend kernels primitives transfer)
  set(source "${CMAKE_CURRENT_LIST_DIR}/${name}.cu")
  set(object "${PROJECT_BINARY_DIR}/cuda/${name}.cu.o")
  add_custom_command(
    OUTPUT "${object}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${nvcc_flags} -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}"
    DEPFILE "${object}.d"
    COMMENT "Building CUDA object ${name}.cu.o"
    VERBATIM)
  target_sources(unknot_core PRIVATE "${object}")
endforeach()
set_source_files_properties(src/graph/no_cuda.c PROPERTIES HEADER_FILE_ONLY ON)
# The linker drops stdc++ unless another version of CUB needs it.
target_link_libraries(unknot_core PUBLIC CUDA::cudart_static stdc++)
