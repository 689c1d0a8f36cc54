#pragma once

#include "model/memory/service.h"

namespace coalescope {

/// One beat of the animation of a request.
struct AnimationStep {
    enum class Kind {
        Issue,
        Split, ///< the warp is cut into lane groups
        Reach, ///< lanes reach their bytes, or queue at their banks
        Check, ///< a half-warp is tested against the strict rule
        Choose, ///< a segment is picked
        Shrink,
        Move, ///< transfers travel
        Serve, ///< a wavefront runs
        Tally
    };

    Kind kind = Kind::Issue;
    std::string title; ///< a word or two, for the transport
    std::string caption;
    LaneMask lanes = 0; ///< those in the spotlight; none means all
    int first = 0; ///< the transfers or the wavefront that it is about
    int count = 0;
    int bytes = 0; ///< the size of the segment after a Choose or Shrink
};

/// The architecture's own procedure, from Issue to Tally. Addresses in the captions are relative to `origin`.
std::vector<AnimationStep> stepsOf(const Service& service, Address origin = 0, bool hex = false);

/// An address as the pictures and captions write it. One below the origin is negative, and a real pointer is always
/// hex.
std::string addressText(Address address, Address origin, bool hex);

} // namespace coalescope
