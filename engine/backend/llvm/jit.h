#pragma once

#include "engine/lower/lower.h"
#include "engine/runtime/code_facts.h"
#include "engine/runtime/executable.h"
#include "engine/target/target.h"

namespace lw {

/// Keeps object code between sessions. It is called from several threads at once, and may forget what it likes.
/// A key is 32 hexadecimal digits, and covers the target, this executable's build id and LLVM's version.
class ObjectStore {
public:
    virtual ~ObjectStore() = default;
    /// Exactly the bytes that were kept, or nothing.
    virtual std::optional<std::string> find(const std::string& key) = 0;
    virtual void keep(const std::string& key, std::string_view object) = 0;
};

struct Compiled {
    std::unique_ptr<Executable> executable;
    /// How many different units the program has, and how many of them no cache held.
    int units = 0;
    int units_compiled = 0;
    /// The same for kernels, which the Jit leaves to others.
    int kernels = 0;
    int kernels_compiled = 0;
    /// Reads the units' line tables, which is why it is not done with the compiling.
    std::function<CodeFacts()> facts;
};

/// Compiles lowered pipelines for this machine, and remembers the units of recent ones. For one thread at a time.
class Jit {
public:
    /// Pays LLVM's one-off start-up, so that the first compile is as quick as later ones.
    explicit Jit(ObjectStore* store = nullptr);
    Jit(const Jit&) = delete;
    Jit& operator=(const Jit&) = delete;
    ~Jit();

    /// The target must be one that can run here. It may add expressions to the pipeline's Ir, but no statements.
    /// Throws Cancelled, and keeps the units that were finished by then.
    /// A guard is for tests: it applies to every buffer that is no argument, and none is then on the stack.
    Compiled compile(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                     const std::stop_token& stop = {}, GuardPage guard = GuardPage::None);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lw
