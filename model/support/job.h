#pragma once

#include <atomic>
#include <exception>
#include <functional>

namespace coalescope {

/// Thrown out of long work once its job is cancelled.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

/// The caller's hold on long work. The default one never cancels and hears nothing.
struct Job {
    const std::atomic<bool>* cancel = nullptr;
    /// The fraction done, 0 to 1. Called from any thread, one call at a time, a few times a second.
    std::function<void(double)> progress;

    bool cancelled() const { return cancel && cancel->load(std::memory_order_relaxed); }

    void stopIfCancelled() const
    {
        if (cancelled())
            throw Cancelled();
    }

    void report(double fraction) const
    {
        if (progress)
            progress(fraction);
    }
};

} // namespace coalescope
