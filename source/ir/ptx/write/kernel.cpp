// A joined kernel's header, its parameters, and the spelling of its frame.
#include "ir/ptx/write/division.hpp"
#include "ir/ptx/write/stage.hpp"

namespace reprise::ptx {
namespace {

class KernelWriter final : public ir::Frame {
public:
  explicit KernelWriter(const ir::Recipe& recipe) : Frame(recipe) {}

  std::string write() && {
    const std::string parameters = declare();
    move_residents(true);
    write_rounds();
    move_residents(false);
    return fmt::format("{}.visible .entry {}(\n  {})\n{}{}", header(), ir::Recipe::kernel_name,
                       parameters, directives(), code_.finish());
  }

  std::string write_datum(uint32_t index, const Number& turn) override {
    if (turn.name.empty())
      return code_.value(32, "ld.param.b32", fmt::format("[data+{}]", 4 * (index + turn.value)));
    const std::string row =
        code_.value(64, "mad.wide.u32", turn.name, 4, code_.value(64, "mov.u64", "data"));
    return code_.value(32, "ld.param.b32", fmt::format("[{}+{}]", row, 4 * index));
  }
  void write_group_barrier(const Place& place) override {
    if (place.phase.has_warp_slots)
      return code_.line("bar.warp.sync {}", lanes_of(place.phase));
    code_.line("bar.sync {}", barrier_of(*this, place));
  }

private:
  /// The latest among the stages'. A cluster needs PTX 7.8 and sm_90, and an epilogue sm_70.
  [[nodiscard]] std::string header() const {
    const bool is_cluster = recipe().chain_groups > 1;
    Version version = is_cluster ? Version{7, 8} : Version{6, 0};
    std::string target = is_cluster ? "sm_90" : recipe().has_epilogue ? "sm_70" : "sm_50";
    recipe().for_each_stage([&](const ir::Stage& stage) {
      const Listing& listing = Listing::of(*stage.analysis->body);
      version = std::max(version, listing.version);
      // `sm_90a` has more than `sm_90`.
      const auto rank = [](const std::string& each) {
        return std::pair(number_of_target(each), each.back() == 'a' ? 2 : each.back() == 'f');
      };
      target = rank(listing.target) > rank(target) ? listing.target : target;
    });
    std::string text = fmt::format(".version {}.{}\n.target {}\n.address_size 64\n\n",
                                   version.first, version.second, target);
    if (recipe().locals)
      text += ".extern .shared .align 128 .b8 local_memory[];\n\n";
    if (recipe().has_epilogue)
      text += fmt::format(".global .align 4 .b8 counters[{}];\n\n", 4 * ir::Recipe::counters);
    return text;
  }

  /// ptxas then keeps to the registers that so many threads can have.
  [[nodiscard]] std::string directives() const {
    const Shape::Sizes& threads =
        recipe().is_chain() ? recipe().chain_group : recipe().rounds[0].phases[0].shape.local;
    return (threads[0] ? fmt::format(".maxntid {}\n", fmt::join(threads, ", ")) : "") +
           (recipe().chain_groups > 1
                ? fmt::format(".reqnctapercluster {}, 1, 1\n", recipe().chain_groups)
                : "");
  }

  std::string declare() {
    std::vector<std::string> parameters;
    const auto take = [&](uint32_t bits) {
      const std::string name = fmt::format("parameter{}", parameters.size());
      parameters.push_back(fmt::format(".param .u{} {}", bits, name));
      return code_.value(bits, fmt::format("ld.param.u{}", bits), fmt::format("[{}]", name));
    };
    while (around_.pointers.size() < recipe().pointers.size())
      around_.pointers.push_back(take(64));
    while (around_.locals.size() < recipe().locals) {
      const std::string offset = take(32);
      around_.locals.push_back(
          code_.value(32, "add.u32", code_.value(32, "mov.u32", "local_memory"), offset));
    }
    parameters.push_back(fmt::format(".param .align 4 .b8 data[{}]", 4 * recipe().data_words));
    if (recipe().has_epilogue)
      counter_ = take(32);
    if (recipe().marks_sites)
      around_.marks = take(64);
    return fmt::format("{}", fmt::join(parameters, ",\n  "));
  }

  /// Into shared memory, or back.
  void move_residents(bool inwards) {
    bool has_moved = false;
    for (size_t index = 0; index < recipe().pointers.size(); ++index) {
      const auto& resident = recipe().pointers[index].resident;
      if (!resident)
        continue;
      const Interval bytes = inwards ? resident->loaded : resident->stored;
      if (bytes.empty())
        continue;
      if (!std::exchange(has_moved, true) && !inwards)
        write_chain_barrier();
      const std::string start =
          code_.value(64, "add.s64", code_.value(64, "cvta.to.global.u64", around_.pointers[index]),
                      static_cast<int64_t>(bytes.low));
      const std::string copy = code_.value(32, "add.u32", around_.locals[resident->local],
                                           static_cast<int64_t>(bytes.low - resident->bytes.low));
      const uint32_t size = resident->size;
      const auto move = [&](const Number& element, bool /*is_only*/) {
        const std::string global = code_.value(64, "mad.wide.u32", element.text(), size, start),
                          shared = code_.value(32, "mad.lo.u32", element.text(), size, copy);
        const std::string type = size == 16 ? "v2.u64" : fmt::format("u{}", 8 * size),
                          value = size == 16
                                      ? fmt::format("{{{}, {}}}", code_.reg(64), code_.reg(64))
                                      : code_.reg(std::max(8 * size, 32U));
        code_.line("ld.{}.{} {}, [{}]", inwards ? "global" : "shared", type, value,
                   inwards ? global : shared);
        code_.line("st.{}.{} [{}], {}", inwards ? "shared" : "global", type,
                   inwards ? shared : global, value);
      };
      share({0, write_query(Query::thread, 0)}, recipe().chain_group[0],
            {static_cast<size_t>(bytes.count() / size)}, move);
    }
    if (has_moved && inwards)
      write_chain_barrier();
  }

  std::string write_query(Query query, uint32_t axis) override {
    constexpr std::array names{"tid", "ctaid", "ntid", "nctaid"};
    return code_.value(32, "mov.u32",
                       fmt::format("%{}.{}", names[static_cast<size_t>(query)], "xyz"[axis]));
  }

  std::string write_operation(const Number& left, char sign, const Number& right) override {
    constexpr Type type{Type::Kind::unsigned_integer, 32};
    if (const auto divisor = static_cast<int64_t>(right.value);
        (sign == '/' || sign == '%') && right.name.empty() && has_fast_division(type, divisor))
      return divide(code_, type, left.name, divisor, sign == '%');
    return code_.value(32,
                       sign == '+'   ? "add.u32"
                       : sign == '*' ? "mul.lo.u32"
                       : sign == '/' ? "div.u32"
                                     : "rem.u32",
                       left.text(), right.text());
  }

  void write_guard(const Bounds& bounds, const Part& body) override {
    const std::string after = code_.label();
    for (const auto& [number, bound] : bounds)
      code_.line("@{} bra {}", code_.value(1, "setp.ge.u32", number.text(), bound.text()), after);
    body();
    code_.place(after);
  }

  void write_loop(const Number& first, const Number& end, size_t step,
                  const std::function<void(const Number&)>& body) override {
    const Number counter{0, code_.value(32, "mov.u32", first.text())};
    const std::string again = code_.label();
    code_.place(again);
    code_.line(".pragma \"nounroll\"");
    write_guard({{counter, end}}, [&] {
      body(counter);
      code_.line("add.u32 {0}, {0}, {1}", counter.name, step);
      code_.line("bra {}", again);
    });
  }

  void write_chain_barrier() override {
    if (recipe().chain_groups == 1)
      return code_.line("bar.sync 0");
    code_.line("barrier.cluster.arrive.aligned");
    code_.line("barrier.cluster.wait.aligned");
  }

  /// One thread releases and acquires for its block. The barriers on both sides extend that to the
  /// others, as in a grid's synchronization.
  void write_count_off(size_t groups) override {
    const std::string is_last = code_.value(1, "mov.pred", 0);
    write_guard({{{0, write_query(Query::thread, 0)}, {1}}}, [&] {
      const std::string address =
          code_.value(64, "mad.wide.u32", counter_, 4, code_.value(64, "mov.u64", "counters"));
      const std::string before = code_.value(32, "atom.acq_rel.gpu.global.inc.u32",
                                             fmt::format("[{}]", address), groups - 1);
      code_.line("setp.eq.u32 {}, {}, {}", is_last, before, groups - 1);
    });
    code_.line("@!{} ret", code_.value(1, "bar.red.or.pred", 0, is_last));
  }

  void write_stages(const Place& place) override {
    cells_.emplace(code_, recipe(), place, around_.pointers);
    Frame::write_stages(place);
    cells_->store_all();
  }
  void write_stage(const ir::Stage& stage, const Place& place) override {
    ptx::write_stage(around_, *cells_, stage, place);
    cells_->note_end_of(stage);
  }
  void note_guard_ended() override { cells_->store_skipped(); }

  Code code_;
  Surroundings around_{code_, *this};
  std::optional<Cells> cells_;
  /// The register that says which of the program's counters this launch has.
  std::string counter_;
};

} // namespace

std::string write_kernel(const ir::Recipe& recipe) {
  return KernelWriter(recipe).write();
}

} // namespace reprise::ptx
