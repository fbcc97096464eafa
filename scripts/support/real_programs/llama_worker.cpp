// Greedy decoding through llama.cpp's library, with every layer on its SYCL backend.
//
//   llama MODEL STEPS
#include "worker.hpp"

#include <ggml-sycl.h>
#include <llama.h>

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <vector>

namespace {

bool has_words(const llama_vocab* vocabulary) {
  return llama_vocab_type(vocabulary) != LLAMA_VOCAB_TYPE_NONE;
}

std::vector<llama_token> prompt_for(const llama_vocab* vocabulary) {
  if (!has_words(vocabulary))
    return {1};
  constexpr std::string_view text = "The capital of France";
  std::vector<llama_token> tokens(text.size());
  tokens.resize(llama_tokenize(vocabulary, text.data(), text.size(), tokens.data(), tokens.size(),
                               false, false));
  return tokens;
}

std::string spell(const llama_vocab* vocabulary, const std::vector<llama_token>& tokens) {
  std::string text;
  for (const llama_token token : tokens) {
    char piece[256];
    if (has_words(vocabulary))
      text.append(piece, llama_token_to_piece(vocabulary, token, piece, sizeof piece, 0, true));
    else
      text += " " + std::to_string(token);
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

} // namespace

int main(int, char** argv) {
  llama_backend_init();
  ggml_backend_register(ggml_backend_sycl_reg());
  ggml_backend_dev_t devices[] = {ggml_backend_reg_dev_get(ggml_backend_sycl_reg(), 0), nullptr};
  llama_model_params placement = llama_model_default_params();
  placement.devices = devices;
  placement.n_gpu_layers = -1;
  llama_model* model = llama_model_load_from_file(argv[1], placement);
  require(model != nullptr, "llama.cpp did not load the model");

  // One token at a time and plain attention take only the operators that are compiled.
  llama_context_params options = llama_context_default_params();
  options.n_ctx = 256;
  options.n_ubatch = 1;
  options.n_threads = options.n_threads_batch = 1;
  options.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_DISABLED;
  llama_context* context = llama_init_from_model(model, options);
  require(context != nullptr, "llama.cpp did not make a context");

  const llama_vocab* vocabulary = llama_model_get_vocab(model);
  const size_t words = llama_vocab_n_tokens(vocabulary), steps = std::stoul(argv[2]);
  serve([&](const std::string&) {
    llama_memory_clear(llama_get_memory(context), true);
    std::vector<llama_token> tokens = prompt_for(vocabulary);
    std::vector<float> logits;
    logits.reserve(steps * words);
    const double seconds = seconds_of([&] {
      for (size_t step = 0; step < steps; ++step) {
        require(llama_decode(context, llama_batch_get_one(&tokens[step], 1)) == 0, "a step failed");
        const float* row = llama_get_logits(context);
        logits.insert(logits.end(), row, row + words);
        if (step + 1 == tokens.size())
          tokens.push_back(std::max_element(row, row + words) - row);
      }
    });
    return Round{seconds, digest(logits.data(), logits.size()) + '\t' + spell(vocabulary, tokens)};
  });
  llama_free(context);
  llama_model_free(model);
}
