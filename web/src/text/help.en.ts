export const helpEn = {
  rulesTitle: "Rules",
  rulesText: [
    [
      "Four-ball.",
      "Hit both reds with your cue ball for 10 points. From target 40, touching the other cue ball is a foul.",
    ],
    [
      "Three-cushion.",
      "Hit both other balls for 1 point. Your cue ball must touch three cushions before the second.",
    ],
    [
      "Target.",
      "Each player chooses their own, so unequal players get an even match. The first to reach it wins.",
    ],
    ["Innings.", "Score, and you shoot again. A miss or a foul ends your inning."],
    ["Opening.", "The first shot of a match must hit the far red before any other ball."],
    ["2 v 2.", "A team plays for the sum of its targets, and the cue goes to your partner after each score."],
    [
      "Options.",
      "Required cushions come before the second red, and garak before the first. Finishing shots are three-cushion scores needed after the target.",
    ],
  ],
  keysTitle: "Keys",
  keys: [
    ["← →", "Aim by 0.5°, or 0.05° with Shift. Or drag on the table"],
    [", .", "Aim by 0.1°"],
    ["↑ ↓", "Power"],
    ["W A S D", "Tip. C centres it"],
    ["X", "Stroke: normal, punch, push"],
    ["Space", "Shoot. Or pull the gauge down and let go"],
    ["V", "Cue view"],
    ["P", "Preview"],
    ["F", "Faster playback"],
    ["Esc", "Skip the shot"],
    ["R", "Retry, in practice"],
    ["Tab, Enter", "Reach and press any button"],
  ],
  lessons: {
    opening: {
      title: "The opening",
      text: "Aim 1.7° to the right of the far red's centre, with follow 0.5 and 45 % power. White comes back off the far and right cushions to the near red.",
      tries: ["Try it"],
    },
    power: {
      title: "Power and distance",
      text: "This is how far a lone ball runs. Use the least power that gets there: distance to spare can find the other cue ball, which is a foul from target 40.",
      tries: ["Just enough", "Too much"],
    },
    ghost: {
      title: "The ghost ball",
      text: "The white ring shows where your cue ball will be when it touches. The red leaves along the line through both centres. The preview stops 0.7 s later; the rest is up to you.",
      tries: ["Half ball"],
    },
    draw: {
      title: "Draw dies over distance",
      text: "The cloth wears backspin away. With the same low tip, a firm shot comes back, but a soft one is rolling forward by the time that it arrives.",
      tries: ["Firm: comes back", "Soft: follows"],
    },
    cushion: {
      title: "Side sets the angle",
      text: "Running side widens the rebound from a cushion, and reverse side narrows it. Follow and draw hardly change the angle at which the ball leaves.",
      tries: ["Centre", "Running", "Reverse", "Follow"],
    },
    bank: {
      title: "Banks and the mirror",
      text: "Picture the red mirrored in the cushion, and aim at that image. Hit firmly with no side, the ball then lands short. A little running side makes up for it.",
      tries: ["Plain: short", "Running side"],
    },
  },
};
