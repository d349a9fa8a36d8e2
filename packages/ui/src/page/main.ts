import '@fontsource-variable/inter/wght.css';
import './styles/theme.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/pages.css';
import './styles/graph.css';
import { h, render } from 'preact';
import { App } from './app.tsx';

render(h(App, {}), document.body);
