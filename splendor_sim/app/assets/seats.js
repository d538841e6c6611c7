// The part of a form that says who sits where, for a new game or for playing on from a review.
const OWN_NAME = "splendor-sim name";

// Buttons of which exactly one is chosen. Each option is a value and a label.
function radios(name, options, chosen, choose) {
  return options.map(([value, label]) => html("label", {},
    html("input", { type: "radio", class: "unseen", name, checked: value === chosen && "", change: () => choose(value) }), html("span", {}, label)));
}

class Seats {
  constructor(ownName) {
    this.node = div("seats");
    this.seat = 0;
    this.own = ownName ?? localStorage.getItem(OWN_NAME) ?? "Human";
    this.people = [];
    this.strategies = [];
  }

  // `opponents` has the name and description of each strategy on offer. A real game has none.
  draw(count, opponents) {
    Object.assign(this, { count, opponents, seat: Math.min(this.seat, count - 1) });
    const name = (value, keep, label) => html("input", { value, maxlength: 40, required: "", "aria-label": label, input: (event) => keep(event.target.value) });
    const other = (seat) => {
      const label = `Player ${seat + 1}`, chosen = this.names[seat];
      if (!opponents) return name(chosen, (text) => (this.people[seat] = text), label);
      const about = span("quiet", new Map(opponents).get(chosen));
      const change = (event) => {
        this.strategies[seat] = event.target.value;
        about.textContent = new Map(opponents).get(event.target.value);
      };
      return [html("select", { "aria-label": label, change }, opponents.map(([each]) => html("option", { selected: each === chosen && "", value: each }, each))), about];
    };
    const sit = (seat) => {
      this.seat = seat;
      this.draw(count, opponents);
      all("[type=radio]", this.node)[seat].focus();
    };
    this.node.replaceChildren(...times(count, (seat) => html("div", { class: "seat", style: seatStyle(seat) },
      span("who", ["First", "Second", "Third", "Fourth"][seat]),
      seat === this.seat ? name(this.own, (text) => (this.own = text), "Your name") : other(seat),
      div("switch", radios("seat", [[seat, "Me"]], this.seat, sit)))));
  }

  get names() {
    const strategy = (seat) => (this.opponents.find(([name]) => name === this.strategies[seat]) ?? this.opponents[0])[0];
    return times(this.count, (seat) => (seat === this.seat ? this.own : this.opponents ? strategy(seat) : this.people[seat] ?? `Player ${seat + 1}`));
  }

  get chosen() {
    return { names: this.names.map((name) => name.trim()), seat: this.seat };
  }
}
