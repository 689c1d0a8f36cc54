#pragma once

#include "model/scenario/scenario.h"
#include "model/support/job.h"

namespace coalescope {

/// Something that a lesson can ask about. docs/teaching.md lists them.
struct QuantityKind {
    std::string_view name;
    std::string_view meaning;
};

/// The plain ones. "global.load.sectors" and its kin are understood too.
const std::vector<QuantityKind>& quantityKinds();
/// Throws InputError unless `quantity` is a name, with perhaps "@GPU" after it.
void checkQuantity(std::string_view quantity);
/// Computes it from the scenario. Throws InputError and Cancelled.
double evaluateQuantity(const Scenario& scenario, std::string_view quantity, const Job& job = {});
/// As a lesson writes it: "2,304", "12.5%".
std::string quantityText(std::string_view quantity, double value);
/// What it means, in words.
std::string quantityMeaning(std::string_view quantity);

/// A place in a lesson's text that the model fills: "{cost}", or "{5=cost}" where the author states the value too.
struct Placeholder {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string stated;
    std::string quantity;
};

/// Braces that hold no quantity are ordinary text.
std::vector<Placeholder> placeholdersIn(std::string_view text);
/// With the values that the author has stated, and an ellipsis for the others. It computes nothing.
std::string statedText(std::string text);
std::string filledText(std::string text, const Scenario& scenario, const Job& job = {});

} // namespace coalescope
