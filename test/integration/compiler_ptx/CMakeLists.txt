# What the compiler joins on CUDA, and what it must not. scripts/gpu-bundle runs it on hardware.
if(NOT TARGET cuda_test_support OR NOT TARGET ur_adapter_cuda)
  message(STATUS "ptx-compiler-tests is left out: it needs the CUDA toolkit")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_cuda_test_program(ptx-compiler-tests SOURCES ${sources} ../compiler/joins.cpp
                      LIBRARIES reprise_sim_headers CUDA::cuda_driver)
embed_cuda(ptx-compiler-tests join_kernels kernels.cu)
embed_cuda(ptx-compiler-tests join_fatbin kernels.cu -fatbin -arch=sm_75 -w)
embed_cuda(ptx-compiler-tests join_ptx kernels.ptx)
if(NOT TARGET reprise_sim_cuda)
  return()
endif()

set(on REPRISE_COMPILE=on)
add_simulated_test(joins ptx-compiler-tests "*Device0" SIMULATE --seed 3 SETTINGS ${on})
add_simulated_test(joins.one_block ptx-compiler-tests "Chains.*Device0"
                   SIMULATE --compute-capability 7.5 SETTINGS ${on})
add_simulated_test(joins.dependent ptx-compiler-tests "Graphs.*Device1:Chains.*Device1:Epilogues.Run*Device1"
                   SETTINGS ${on} REPRISE_CUDA_DEPENDENT_LAUNCH=on)
add_simulated_test(joins.repeats ptx-compiler-tests "Epilogues.OfBuffers*Device0"
                   SIMULATE --seed 3 SETTINGS ${on} REPRISE_REPEATS=always)
add_simulated_test(joins.replay ptx-compiler-tests "Graphs.*Device0" SETTINGS ${on} REPRISE_LOWERING=replay)
