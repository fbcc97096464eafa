#include "generated/api.hpp"

#include "hal/images.hpp"
#include "runtime/memory/memory_rules.hpp"
#include "runtime/queue/enqueue.hpp"

namespace reprise {
namespace {

size_t channel_count(ur_image_channel_order_t order) {
  switch (order) {
  case UR_IMAGE_CHANNEL_ORDER_A:
  case UR_IMAGE_CHANNEL_ORDER_R:
  case UR_IMAGE_CHANNEL_ORDER_INTENSITY:
  case UR_IMAGE_CHANNEL_ORDER_LUMINANCE:
    return 1;
  case UR_IMAGE_CHANNEL_ORDER_RG:
  case UR_IMAGE_CHANNEL_ORDER_RA:
  case UR_IMAGE_CHANNEL_ORDER_RX:
    return 2;
  case UR_IMAGE_CHANNEL_ORDER_RGB:
  case UR_IMAGE_CHANNEL_ORDER_RGX:
    return 3;
  default:
    return 4;
  }
}

size_t pixel_size(const ur_image_format_t& format) {
  switch (format.channelType) {
  case UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565:
  case UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555:
    return 2;
  case UR_IMAGE_CHANNEL_TYPE_INT_101010:
    return 4;
  case UR_IMAGE_CHANNEL_TYPE_SNORM_INT8:
  case UR_IMAGE_CHANNEL_TYPE_UNORM_INT8:
  case UR_IMAGE_CHANNEL_TYPE_SIGNED_INT8:
  case UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8:
    return channel_count(format.channelOrder);
  case UR_IMAGE_CHANNEL_TYPE_SIGNED_INT32:
  case UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32:
  case UR_IMAGE_CHANNEL_TYPE_FLOAT:
    return 4 * channel_count(format.channelOrder);
  default:
    return 2 * channel_count(format.channelOrder);
  }
}

ImageShape shape_of(const Context& context, const ur_image_format_t& format,
                    const ur_image_desc_t& description) {
  // Real clients leave stype at zero.
  if (description.stype != ur_structure_type_t{} &&
      description.stype != UR_STRUCTURE_TYPE_IMAGE_DESC)
    fail(UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         "pImageDesc->stype is {}; it must be UR_STRUCTURE_TYPE_IMAGE_DESC",
         static_cast<int>(description.stype));
  if (format.channelOrder > UR_IMAGE_CHANNEL_ORDER_SRGBA ||
      format.channelType > UR_IMAGE_CHANNEL_TYPE_FLOAT ||
      description.type > UR_MEM_TYPE_IMAGE1D_ARRAY)
    fail(UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         "one of the channel order {}, the channel type {} and the image type {} is unknown",
         static_cast<int>(format.channelOrder), static_cast<int>(format.channelType),
         static_cast<int>(description.type));
  struct Axis {
    std::string_view name;
    size_t size;
    ur_device_info_t limit;
  };
  const Axis layers{"arraySize", description.arraySize, UR_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE};
  std::vector<Axis> axes{{"width", description.width, UR_DEVICE_INFO_IMAGE2D_MAX_WIDTH}};
  if (description.type == UR_MEM_TYPE_IMAGE3D)
    axes = {{"width", description.width, UR_DEVICE_INFO_IMAGE3D_MAX_WIDTH},
            {"height", description.height, UR_DEVICE_INFO_IMAGE3D_MAX_HEIGHT},
            {"depth", description.depth, UR_DEVICE_INFO_IMAGE3D_MAX_DEPTH}};
  if (description.type == UR_MEM_TYPE_IMAGE2D || description.type == UR_MEM_TYPE_IMAGE2D_ARRAY)
    axes.push_back({"height", description.height, UR_DEVICE_INFO_IMAGE2D_MAX_HEIGHT});

  ImageShape shape{description.type, format, pixel_size(format)};
  if (shape.is_array())
    axes.push_back(layers);
  for (size_t index = 0; index < axes.size(); ++index) {
    const auto& [name, size, query] = axes[index];
    size_t limit = 0;
    context.devices()[0]->query(query, {sizeof limit, &limit, nullptr});
    if (size == 0 || size > limit)
      fail(UR_RESULT_ERROR_INVALID_IMAGE_SIZE, "{} is {}; it must be from 1 to {}", name, size,
           limit);
    shape.extent[index] = size;
  }
  return shape;
}

Buffer& image_in(const Context& context, ur_mem_handle_t handle) {
  Buffer& image = Buffer::from(handle);
  image.check_context(context);
  if (!image.shape())
    fail(UR_RESULT_ERROR_INVALID_MEM_OBJECT, "the memory object is a buffer; it must be an image");
  return image;
}

HostPixels host_pixels(Context& context, void* start, size_t row_pitch, size_t slice_pitch,
                       const ImageShape& shape, const Extent& region) {
  const size_t width = region[0] * shape.pixel_size;
  // The layers of a one-dimensional array are the API's slices, and our rows.
  if (shape.type == UR_MEM_TYPE_IMAGE1D_ARRAY)
    row_pitch = slice_pitch ? slice_pitch : row_pitch;
  if (shape.type != UR_MEM_TYPE_IMAGE3D && shape.type != UR_MEM_TYPE_IMAGE2D_ARRAY)
    slice_pitch = 0;
  const Pitched side = make_side(context, {Memory::at(start), {}, row_pitch, slice_pitch},
                                 {width, region[1], region[2]}, "host memory");
  return {start, side.row_pitch, side.slice_pitch};
}

ImageCopy::Side side_of(Buffer& image, const ur_rect_offset_t& corner, const Extent& region) {
  const Extent origin{corner.x, corner.y, corner.z};
  for (size_t axis = 0; axis < 3; ++axis)
    if (const size_t size = image.shape()->extent[axis];
        region[axis] == 0 || origin[axis] > size || region[axis] > size - origin[axis])
      fail(UR_RESULT_ERROR_INVALID_SIZE,
           "the region is {} pixels at {} in dimension {}; it needs at least 1 of the image's {}",
           region[axis], origin[axis], axis, size);
  return {&image, origin};
}

Extent extent_of(const ur_rect_region_t& region) {
  return {region.width, region.height, region.depth};
}

void enqueue_copy(ur_queue_handle_t handle, ur_command_t type, const ImageCopy& copy,
                  const Ordering& ordering) {
  BufferUses uses(Queue::from(handle));
  uses.add(copy.to.image, true);
  uses.add(copy.from.image, false);
  enqueue_with(handle, type, ordering, uses, [&](Queue& queue, const Sync& sync) {
    for (const Buffer* image : {copy.to.image, copy.from.image})
      if (image)
        image->shape()->check_device(queue.device());
    Images& images = images_of(queue.context());
    queue.submit_or_defer(
        sync, [&](const Sync& order) { images.copy(queue, copy, order); },
        [&] {
          return Deferred{[&images, copy, to = Ref<Buffer>(copy.to.image),
                           from = Ref<Buffer>(copy.from.image)](Queue& target, const Sync& order) {
            images.copy(target, copy, order);
          }};
        });
  });
}

/// A copy from an image to the host.
ImageCopy make_read(ur_queue_handle_t queue, ur_mem_handle_t handle, const ur_rect_offset_t& origin,
                    const ur_rect_region_t& region, size_t row_pitch, size_t slice_pitch,
                    void* host) {
  Context& context = Queue::from(queue).context();
  Buffer& image = image_in(context, handle);
  ImageCopy copy{{}, side_of(image, origin, extent_of(region)), extent_of(region)};
  copy.to.host = host_pixels(context, host, row_pitch, slice_pitch, *image.shape(), copy.region);
  return copy;
}

} // namespace

void api::urMemImageCreate(ur_context_handle_t handle, ur_mem_flags_t flags,
                           const ur_image_format_t* format, const ur_image_desc_t* description,
                           void* host, ur_mem_handle_t* image) {
  Context& context = Context::from(handle);
  Images& images = images_of(context);
  check_memory_flags(flags);
  const ImageShape shape = shape_of(context, *format, *description);
  const HostPixels initial = host ? host_pixels(context, host, description->rowPitch,
                                                description->slicePitch, shape, shape.extent)
                                  : HostPixels{};
  *image = images.create_image(context, flags, shape, initial)->retain();
}

void api::urMemImageCreateWithNativeHandle(ur_native_handle_t native, ur_context_handle_t handle,
                                           const ur_image_format_t* format,
                                           const ur_image_desc_t* description,
                                           const ur_mem_native_properties_t* properties,
                                           ur_mem_handle_t* image) {
  Context& context = Context::from(handle);
  Images& images = images_of(context);
  const ImageShape shape = shape_of(context, *format, *description);
  *image = images.import_image(context, native, shape, takes_ownership(properties))->retain();
}

void api::urMemImageGetInfo(ur_mem_handle_t handle, ur_image_info_t query, size_t size, void* value,
                            size_t* size_out) {
  const Info info(size, value, size_out);
  const ImageShape& shape = *image_in(Buffer::from(handle).context(), handle).shape();
  const bool has_rows =
      shape.type != UR_MEM_TYPE_IMAGE1D && shape.type != UR_MEM_TYPE_IMAGE1D_ARRAY;
  const size_t row = shape.extent[0] * shape.pixel_size, height = has_rows ? shape.extent[1] : 0;
  const bool is_volume = shape.type == UR_MEM_TYPE_IMAGE3D;
  switch (query) {
  case UR_IMAGE_INFO_FORMAT:
    return info.value<ur_image_format_t>(shape.format);
  case UR_IMAGE_INFO_ELEMENT_SIZE:
    return info.value<size_t>(shape.pixel_size);
  case UR_IMAGE_INFO_ROW_PITCH:
    return info.value<size_t>(row);
  case UR_IMAGE_INFO_SLICE_PITCH:
    return info.value<size_t>(is_volume || shape.is_array() ? row * (has_rows ? height : 1) : 0);
  case UR_IMAGE_INFO_WIDTH:
    return info.value<size_t>(shape.extent[0]);
  case UR_IMAGE_INFO_HEIGHT:
    return info.value<size_t>(height);
  case UR_IMAGE_INFO_DEPTH:
    return info.value<size_t>(is_volume ? shape.extent[2] : 0);
  case UR_IMAGE_INFO_ARRAY_SIZE:
    return info.value<size_t>(shape.is_array() ? shape.extent[has_rows ? 2 : 1] : 0);
  case UR_IMAGE_INFO_NUM_MIP_LEVELS:
  case UR_IMAGE_INFO_NUM_SAMPLES:
    return info.value<uint32_t>(0);
  default:
    unsupported_query(query);
  }
}

void api::urEnqueueMemImageRead(ur_queue_handle_t queue, ur_mem_handle_t image, bool blocking,
                                ur_rect_offset_t origin, ur_rect_region_t region, size_t row_pitch,
                                size_t slice_pitch, void* host, uint32_t count,
                                const ur_event_handle_t* waits, ur_event_handle_t* event) {
  enqueue_copy(queue, UR_COMMAND_MEM_IMAGE_READ,
               make_read(queue, image, origin, region, row_pitch, slice_pitch, host),
               {count, waits, event, blocking});
}

void api::urEnqueueMemImageWrite(ur_queue_handle_t queue, ur_mem_handle_t image, bool blocking,
                                 ur_rect_offset_t origin, ur_rect_region_t region, size_t row_pitch,
                                 size_t slice_pitch, void* host, uint32_t count,
                                 const ur_event_handle_t* waits, ur_event_handle_t* event) {
  ImageCopy copy = make_read(queue, image, origin, region, row_pitch, slice_pitch, host);
  std::swap(copy.to, copy.from);
  enqueue_copy(queue, UR_COMMAND_MEM_IMAGE_WRITE, copy, {count, waits, event, blocking});
}

void api::urEnqueueMemImageCopy(ur_queue_handle_t queue, ur_mem_handle_t from_handle,
                                ur_mem_handle_t to_handle, ur_rect_offset_t from_origin,
                                ur_rect_offset_t to_origin, ur_rect_region_t region, uint32_t count,
                                const ur_event_handle_t* waits, ur_event_handle_t* event) {
  const Context& context = Queue::from(queue).context();
  Buffer &from = image_in(context, from_handle), &to = image_in(context, to_handle);
  const ur_image_format_t &source = from.shape()->format, &target = to.shape()->format;
  if (source.channelOrder != target.channelOrder || source.channelType != target.channelType)
    fail(UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         "the source is {} of {}, and the destination {} of {}; they must be the same",
         name_of(source.channelOrder), name_of(source.channelType), name_of(target.channelOrder),
         name_of(target.channelType));
  const Extent extent = extent_of(region);
  const ImageCopy copy{side_of(to, to_origin, extent), side_of(from, from_origin, extent), extent};
  bool overlaps = &from == &to;
  for (size_t axis = 0; axis < 3; ++axis)
    overlaps = overlaps && copy.to.origin[axis] < copy.from.origin[axis] + extent[axis] &&
               copy.from.origin[axis] < copy.to.origin[axis] + extent[axis];
  if (overlaps)
    fail(UR_RESULT_ERROR_OVERLAPPING_REGIONS, "the source and the destination overlap");
  enqueue_copy(queue, UR_COMMAND_MEM_IMAGE_COPY, copy, {count, waits, event});
}

} // namespace reprise
