#include "generated/api.hpp"

#include "graph/capture/buffer_capture.hpp"
#include "graph/update/changes.hpp"
#include "runtime/exit.hpp"
#include "runtime/queue/wait_list.hpp"

namespace reprise {
namespace {

using Handle = ur_exp_command_buffer_handle_t;

std::shared_ptr<BufferCapture> capture_of(ur_queue_handle_t queue) {
  auto capture = std::dynamic_pointer_cast<BufferCapture>(Queue::from(queue).capture());
  if (!capture)
    fail(UR_RESULT_ERROR_INVALID_OPERATION, "the queue is not capturing into a command buffer");
  return capture;
}

[[gnu::noinline]] void submit_in_order(Queue& queue, Handle handle, uint32_t count,
                                       const ur_event_handle_t* events, ur_event_handle_t* event) {
  const Ordering ordering{count, events, event};
  if (const auto capture = queue.capture(ordering.wait_list()))
    return capture->add_child(handle, UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP, ordering);
  postpone_exit();
  WaitList waits(queue.context(), events, count);
  const Ref<Event> end = CommandBuffer::from(handle).submit(queue, waits, event != nullptr);
  if (event)
    *event = end->retain();
}

} // namespace

void api::urCommandBufferCreateExp(ur_context_handle_t context, ur_device_handle_t device,
                                   const ur_exp_command_buffer_desc_t* description,
                                   Handle* handle) {
  *handle =
      make_ref<CommandBuffer>(Context::from(context), Device::from(device), *description)->retain();
}

void api::urCommandBufferRetainExp(Handle handle) {
  CommandBuffer::from(handle).retain();
}
void api::urCommandBufferReleaseExp(Handle handle) {
  CommandBuffer::from(handle).release();
}
void api::urCommandBufferFinalizeExp(Handle handle) {
  CommandBuffer::from(handle).finalize();
}

void api::urEnqueueCommandBufferExp(ur_queue_handle_t queue, Handle handle, uint32_t count,
                                    const ur_event_handle_t* events, ur_event_handle_t* event) {
  if (count != 0 || event || Queue::from(queue).may_capture(false))
    return submit_in_order(Queue::from(queue), handle, count, events, event);
  CommandBuffer::from(handle).submit(Queue::from(queue));
}

void api::urCommandBufferUpdateKernelLaunchExp(Handle handle, uint32_t count,
                                               const LaunchUpdate* updates) {
  CommandBuffer::from(handle).edit([&](Transaction& transaction) {
    transaction.change_launches({updates, count});
  });
}

void api::urCommandBufferUpdateSignalEventExp(ur_exp_command_buffer_command_handle_t command,
                                              ur_event_handle_t* event) {
  Node& node = Node::from(command);
  *event = node.owner->renew_signal(node)->retain();
}

void api::urCommandBufferUpdateWaitEventsExp(ur_exp_command_buffer_command_handle_t command,
                                             uint32_t count, const ur_event_handle_t* events) {
  Node& node = Node::from(command);
  node.owner->replace_waits(node, {events, count});
}

void api::urCommandBufferGetInfoExp(Handle handle, ur_exp_command_buffer_info_t query, size_t size,
                                    void* value, size_t* size_out) {
  const Info info(size, value, size_out);
  switch (query) {
  case UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT:
    return info.value<uint32_t>(CommandBuffer::from(handle).reference_count());
  case UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR:
    return info.value<ur_exp_command_buffer_desc_t>(CommandBuffer::from(handle).description());
  default:
    unsupported_query(query);
  }
}

void api::urxCommandBufferUpdateCopies(Handle handle, uint32_t count,
                                       const urx_copy_update_t* updates) {
  CommandBuffer::from(handle).edit([&](Transaction& transaction) {
    change_copies(transaction, {updates, count});
  });
}

void api::urxCommandBufferUpdateFills(Handle handle, uint32_t count,
                                      const urx_fill_update_t* updates) {
  CommandBuffer::from(handle).edit([&](Transaction& transaction) {
    change_fills(transaction, {updates, count});
  });
}

void api::urxCommandBufferUpdateEnabled(Handle handle, uint32_t count,
                                        const urx_enable_update_t* updates) {
  CommandBuffer::from(handle).edit([&](Transaction& transaction) {
    change_enabled(transaction, {updates, count});
  });
}

void api::urxCommandBufferRebind(Handle handle, uint32_t count, const urx_rebinding_t* rebindings,
                                 uint32_t* moved_out) {
  uint32_t moved = 0;
  CommandBuffer::from(handle).edit([&](Transaction& transaction) {
    moved = rebind(transaction, {rebindings, count});
  });
  if (moved_out)
    *moved_out = moved;
}

void api::urxQueueBeginCapture(ur_queue_handle_t queue_handle, Handle handle) {
  Queue& queue = Queue::from(queue_handle);
  CommandBuffer& buffer = CommandBuffer::from(handle);
  buffer.check_queue(queue);
  buffer.check_open();
  queue.set_capture(std::make_shared<BufferCapture>(buffer, queue.in_order()));
}

void api::urxQueueEndCapture(ur_queue_handle_t queue) {
  capture_of(queue)->abandon(Queue::from(queue));
}

void api::urxQueueGetCapturedCommand(ur_queue_handle_t queue,
                                     ur_exp_command_buffer_command_handle_t* command) {
  *command = &capture_of(queue)->last();
}

void api::urCommandBufferGetNativeHandleExp(Handle handle, ur_native_handle_t* native) {
  *native = CommandBuffer::from(handle).native_handle();
}

} // namespace reprise
