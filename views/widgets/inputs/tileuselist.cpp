#include "views/widgets/inputs/tileuselist.h"

#include "model/inputs/tile/tilepresets.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"
#include "views/widgets/editors/sourceedit.h"

#include <QAction>
#include <QFrame>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QString>
#include <QToolButton>
#include <QVBoxLayout>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

namespace coalescope {

TileUseList::TileUseList(QWidget* parent)
    : QWidget(parent)
    , m_column(makeColumn(nullptr))
{
    auto* menu = new QMenu(this);
    std::map<std::string, QMenu*> groups{{"Simple", menu}};
    for (const TilePreset& preset : tilePresets()) {
        QMenu*& group = groups[preset.group];
        group = group ? group : menu->addMenu(qt(preset.group));
        QAction* action
            = group->addAction(qt(preset.name + '\t' + preset.meaning), this, [this, &preset] { addUse(preset.name); });
        action->setObjectName("Add " + qt(preset.name));
    }
    menu->addSeparator();
    menu->addAction("An expression of the lane", this, [this] { addUse("load(lane % 8, lane / 8)"); });
    menu->addAction("A thread-value layout", this, [this] { addUse("load ((4,8),2):((16,1),8) in 8x8"); });
    auto* add = named(new QToolButton, "Add an access");
    add->setText("Add an access");
    add->setMenu(menu);
    add->setPopupMode(QToolButton::InstantPopup);

    QVBoxLayout* column = makeColumn(this);
    column->addWidget(makeLabel("Accesses of this tile", "section"));
    column->addLayout(m_column);
    column->addWidget(add, 0, Qt::AlignLeft);
}

void TileUseList::addUse(const std::string& text)
{
    const auto add = [text](Scenario& scenario) {
        scenario.selection = {static_cast<int>(scenario.input.tile.uses.size())};
        scenario.input.tile.uses.push_back({text});
    };
    emit edited({"Add an access", add});
}

void TileUseList::addCard()
{
    const std::size_t index = m_cards.size();
    const QString name = QString("Access %1").arg(index + 1);
    const Card card
        = m_cards.emplace_back(Card{new QFrame, new ExpressionEdit(name), makeParagraph(name + " note", "note"),
                                    named(makeLabel({}), name + " verdict")});
    QPushButton* remove = named(makeButton("×", "Remove this access"), "Remove " + name.toLower());
    remove->setProperty("role", "tab");
    card.frame->setProperty("role", "card");
    card.text->setFont(fontOf(type::code.sized(type::note.size)));
    card.note->setFont(fontOf(type::note));
    // A label takes its padding from the role that it has when it is first shown.
    card.badge->setProperty("role", "ideal badge");
    card.badge->setFont(fontOf(type::chip));
    QVBoxLayout* column = makeColumn(card.frame, static_cast<int>(metrics::gap) + 1);
    column->setSpacing(static_cast<int>(metrics::gap));
    QHBoxLayout* footer = makeRow({card.note, card.badge, remove});
    footer->setStretch(0, 1);
    footer->setAlignment(card.badge, Qt::AlignVCenter);
    column->addWidget(card.text);
    column->addLayout(footer);
    m_column->addWidget(card.frame);
    card.frame->installEventFilter(this);
    card.text->installEventFilter(this);

    connect(card.text, &SourceEdit::sourceEdited, this, [this, index](const std::string& text, const QString& gesture) {
        emit edited({"Edit access", [=](Scenario& scenario) { scenario.input.tile.uses.at(index) = {text}; }, gesture});
    });
    connect(remove, &QPushButton::clicked, this, [this, index] {
        emit edited({"Remove access", [index](Scenario& scenario) {
                         std::vector<TileUse>& uses = scenario.input.tile.uses;
                         uses.erase(uses.begin() + static_cast<std::ptrdiff_t>(index));
                         scenario.selection = {};
                     }});
    });
    keepTabOrder(this);
}

bool TileUseList::eventFilter(QObject* watched, QEvent* event)
{
    const auto card = std::find_if(m_cards.begin(), m_cards.end(),
                                   [&](const Card& each) { return each.frame == watched || each.text == watched; });
    if (card != m_cards.end() && (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::FocusIn))
        emit picked(static_cast<int>(card - m_cards.begin()));
    return QWidget::eventFilter(watched, event);
}

void TileUseList::setUses(const std::vector<TileUse>& uses)
{
    while (m_cards.size() < std::min(uses.size(), mostTileUses + 1))
        addCard();
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        m_cards[i].frame->setVisible(i < uses.size());
        if (i < uses.size()) {
            m_cards[i].text->setSource(uses[i].text);
            m_cards[i].text->setReadOnly(!uses[i].recorded.empty());
        }
    }
}

void TileUseList::setResult(const PlacedTile& tile, const Report* report, std::optional<int> shown)
{
    constexpr std::array badgeRoles{"ideal badge", "fair badge", "poor badge"};
    for (std::size_t i = 0; i < std::min(m_cards.size(), tile.accesses.size()); ++i) {
        const TileAccess& access = tile.accesses[i];
        const Instruction& instruction = access.instruction();
        std::uint64_t requests = 0;
        for (const TileRequest& request : access.requests)
            requests += request.times;
        std::string note = instruction.matrices
            ? capitalized(instruction.text())
            : fmt::format("{}, {} B", capitalized(std::string(instruction.verb())), instruction.width);
        if (requests > 1)
            note += " · " + counted(requests, "request");
        const Card& card = m_cards[i];
        card.note->setText(qt(note));
        card.frame->setToolTip(plainTip(qt(access.meaning)));
        setStyleProperty(card.note, "role", "note");
        setStyleProperty(card.frame, "current", shown == static_cast<int>(i));
        card.badge->setVisible(report);
        if (report) {
            const AccessReport& result = report->accesses.at(i);
            card.badge->setText(result.verdict == Verdict::Ideal ? "ideal" : qt(result.badge));
            setStyleProperty(card.badge, "role", badgeRoles.at(static_cast<std::size_t>(result.verdict)));
        }
    }
}

void TileUseList::setError(const InputError* error)
{
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        const bool isHere = error && error->place().file == useField(i);
        m_cards[i].text->setError(isHere && error->place().line ? std::optional(error->place()) : std::nullopt);
        if (isHere) {
            m_cards[i].note->setText(qt(capitalized(error->cause())) + '.');
            setStyleProperty(m_cards[i].note, "role", "poor");
            m_cards[i].badge->hide();
        }
    }
}

} // namespace coalescope
