# Intel's GPU driver in capture mode, through both of its APIs. See docs/testing.md.
#
# With --no-results the suite judges every result code and error message, and each comparison that
# precedes a test's first submission. Under Level Zero, capture mode maps no virtual memory, writes
# no timestamps and holds no queue.
if(NOT intel_gpu IN_LIST REPRISE_UNPACKED_DRIVERS OR NOT TARGET conformance_support)
  return()
endif()

add_executable(intel-gpu-tests driver_test.cpp)
target_link_libraries(intel-gpu-tests PRIVATE conformance_support)

# The conformance tests whose very calls depend on execution.
set(needs_execution
    # No clock runs.
    DeviceInfo.ClocksAdvance*
    # Nothing holds a signal back, so the other process never sees it pending.
    IpcEvent.IsSignalledAndWaitedFor* IpcEvent.FailsAndHoldsNothing*
    # A loop's flag never arrives from the device.
    CommandBufferConditional.AHostCommandInABodyRunsEachTime* CommandBufferRunningLoop.*)
set(needs_execution_level_zero
    # No timestamp is written.
    *IsTimed* EventTest.Timestamp* EventTest.ProfilingTimes* *TimesEachCommand*
    # There is no kernel-mode driver to make memory resident.
    VirtualMemory.* VirtualMemoryInfo.ReportsGranularity* VirtualMemoryInfo.RefusesToMapOver*
    # An event completes only in a wait, so no callback comes by itself.
    EventTest.ACallbackMayWaitFor* ReusableEvent.HasTheNativeHandle*
    # The driver opens every IPC handle at address 1, and crashes when it has closed a few.
    IpcMemory.IsWrittenAndRead* IpcMemory.IsOpenedTwice* IpcMemory.IsOpenedInItsOwnProcess*
    # On an out-of-order queue, a host task's turn is polled for, and so never comes.
    HostTask.FollowsEventsAndBarriersOnAnOutOfOrder* HostTask.BlocksNeitherAnEnqueue*)
# An integrated GPU moves no memory.
set(impossible_iris-xe Migration*)

foreach(api level_zero opencl)
  foreach(gpu iris-xe arc-a max xe2)
    set(excluded ${needs_execution} ${needs_execution_${api}})
    list(JOIN excluded ":" excluded)
    reprise_add_unpacked_test(intel_gpu.${gpu}.${api}.conformance ${gpu} ${api} ur-conformance
                              --no-results "--gtest_filter=-${excluded}")
    reprise_add_unpacked_test(intel_gpu.${gpu}.${api}.driver ${gpu} ${api} intel-gpu-tests
                              "--gtest_filter=-LargeAllocations.*:${impossible_${gpu}}")
  endforeach()
  foreach(gpu iris-xe arc-a)
    set(name intel_gpu.${gpu}.${api}.large_allocations)
    reprise_add_unpacked_test(${name} ${gpu} ${api} intel-gpu-tests --gtest_filter=LargeAllocations.*)
    if(TEST ${name})
      set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS=1)
    endif()
  endforeach()
endforeach()
