// Chainlit compiles this file anew at each render, so the card and its state live outside React.
export default <div ref={(node) => node && window.showCard(node, props, sendUserMessage)} />;
