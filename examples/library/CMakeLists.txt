# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.16)
project(examples C)
find_package(harness-kernels REQUIRED)
find_package(OpenCL REQUIRED)
enable_testing()

file(GLOB sources *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} harness::kernels OpenCL::OpenCL m)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
