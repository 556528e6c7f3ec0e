import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Console } from './console.tsx';
import './styles/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/chat.css';
import './styles/workflow.css';
import './styles/graph.css';
import './styles/pages.css';
import './styles/overview.css';

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Console />
    </StrictMode>,
  );
}
